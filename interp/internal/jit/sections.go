package jit

// Sections holds machine code as it is emitted. Rarely run code goes to the section after the one that leads to
// it, and the sections are joined at the end, so the usual path is straight and dense.
type Sections[T any] struct {
	Code    []T // of the current section
	shelved [][]T
	depth   int
	labels  []Spot
	starts  []int // of each section, once they are joined
}

// A Spot is a place in a section.
type Spot struct{ section, at int32 }

// EnterRare implements Target.
func (s *Sections[T]) EnterRare() { s.switchTo(s.depth + 1) }

// LeaveRare implements Target.
func (s *Sections[T]) LeaveRare() { s.switchTo(s.depth - 1) }

// InRare reports whether the code that is being emitted is rarely run.
func (s *Sections[T]) InRare() bool { return s.depth > 0 }

func (s *Sections[T]) switchTo(depth int) {
	for len(s.shelved) <= max(depth, s.depth) {
		s.shelved = append(s.shelved, nil)
	}
	s.shelved[s.depth] = s.Code
	s.Code, s.depth = s.shelved[depth], depth
}

// Here returns the end of the code so far.
func (s *Sections[T]) Here() Spot { return Spot{int32(s.depth), int32(len(s.Code))} }

// NewLabel implements Target.
func (s *Sections[T]) NewLabel() Label {
	s.labels = append(s.labels, Spot{})
	return Label(len(s.labels) - 1)
}

// Bind implements Target.
func (s *Sections[T]) Bind(l Label) { s.labels[l] = s.Here() }

// Join ends the emitting, and concatenates all sections into Code.
func (s *Sections[T]) Join() {
	s.switchTo(0)
	s.starts = []int{0}
	for _, section := range s.shelved[1:] {
		s.starts = append(s.starts, len(s.Code))
		s.Code = append(s.Code, section...)
	}
}

// Position returns where a spot is in the joined code.
func (s *Sections[T]) Position(spot Spot) int { return s.starts[spot.section] + int(spot.at) }

// LabelPosition returns where a label is in the joined code.
func (s *Sections[T]) LabelPosition(l Label) int { return s.Position(s.labels[l]) }
