package lower

import "github.com/spvrun/spvrun/spirv"

// Reflect describes the entry point as it has been specialized.
func (s *Shader) Reflect() *spirv.Reflection {
	r := s.Entry.ReflectSpecialized(func(array *spirv.Type) int { return s.shape(array).count })
	if r.Stage == spirv.Compute {
		r.WorkgroupSize = s.WorkgroupSize
	}
	return r
}
