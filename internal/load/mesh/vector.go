package mesh

import "github.com/spvrun/spvrun/internal/base/vec"

type vector = vec.Vector

func widen(p [3]float32) vector { return vec.Widen(p) }

func narrow(x float64) float32 { return vec.Narrow(x) }

// areaNormal faces the side from which a, b, c run counter-clockwise. Its length is twice their area.
func areaNormal(a, b, c vector) vector { return b.Sub(a).Cross(c.Sub(a)) }
