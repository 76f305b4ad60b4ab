package ir

// Options change how a program is finished, never what it computes.
type Options struct {
	NoOptimize bool
}

// Finish optimises the program. The builder must not be used afterwards.
func (b *Builder) Finish(opts Options) (*Program, error) { panic("soon") }
