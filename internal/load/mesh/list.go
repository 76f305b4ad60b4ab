package mesh

const pageSize = 1 << 12

// list grows by pages. A slice grown by append would leave several times its
// final size behind as garbage, and that would set the program's peak memory.
type list[T any] struct {
	pages []*[pageSize]T
	n     int
}

func (l *list[T]) add(v T) {
	if l.n%pageSize == 0 {
		l.pages = append(l.pages, new([pageSize]T))
	}
	*l.at(uint32(l.n)) = v
	l.n++
}

func (l *list[T]) at(i uint32) *T { return &l.pages[i/pageSize][i%pageSize] }

// drain moves the elements to a slice of exactly their number.
func (l *list[T]) drain() []T {
	if l.n == 0 {
		return nil
	}
	s := make([]T, l.n)
	for i, page := range l.pages {
		copy(s[i*pageSize:], page[:])
	}
	*l = list[T]{}
	return s
}
