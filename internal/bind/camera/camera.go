// Package camera works out the matrices with which a model is seen. They have the same bits on every CPU:
// each product is rounded by a conversion, so that none fuses with a sum.
package camera

import (
	"cmp"
	"errors"
	"math"

	"github.com/spvrun/spvrun/internal/base/vec"
)

type vector = vec.Vector

// A View moves the camera. With the zero value it frames the whole model: from +z, a little from the right and
// from above, with +y up. Places and distances are in the model's units, and angles in degrees.
type View struct {
	// Eye is where the camera stands. Without it, the camera stands as far from Target as framing needs.
	Eye *[3]float64
	// Orbit is the direction of the camera from Target, where there is no Eye: from +z towards +x, and then up.
	Orbit *[2]float64
	// Target is the point in the middle of the picture, by default the middle of the model.
	Target *[3]float64
	// Up is the direction that points up in the picture.
	Up *[3]float64
	// FieldOfView spans the picture's shorter side, and is 45 if it is zero. Zoom magnifies, unless it is zero.
	FieldOfView, Zoom float64
	Orthographic      bool
	// Near and Far are the distances at which depth is 0 and 1. Zero fits them to the model.
	Near, Far float64
	// Light is the place of the light, by default above the usual camera and to its left.
	Light *[3]float64
}

// A Shot is what a view is of, and for.
type Shot struct {
	Min, Max [3]float32 // the model's bounds
	Aspect   float64    // the picture's width over its height
	// Roomy leaves space in front of the model and behind it, for a vertex shader that moves vertices.
	Roomy bool
	// YUp is for a language in which y points up in clip space.
	YUp bool
	// Headlamp moves the usual light with the camera. Otherwise it stays, so that a shadow map suits every view.
	Headlamp bool
}

// A Camera is a view, worked out.
type Camera struct {
	View, Projection               Matrix
	InverseView, InverseProjection Matrix
	// LightViewProjection frames the model from the light, in a square.
	LightViewProjection Matrix
	Eye, Light          [3]float64
	Radius              float64 // of the model's bounding sphere
}

const (
	usualFocalLength = 2.4        // a field of view of 45°, which a sphere fills from a distance of 2.6 radii
	margin           = 2.65 / 2.6 // around the model's bounding sphere
	depthMargin      = 1.05       // in radii, before and behind the model's middle
	nearest          = 0.01       // in radii
	roomyFar         = 100        // in radii
	widest           = 0.4        // the shortest focal length for a light
)

// New works out a view.
func New(v View, shot Shot) (*Camera, error) {
	if err := v.check(); err != nil {
		return nil, err
	}
	centre, radius := boundingSphere(shot.Min, shot.Max)
	focal := usualFocalLength
	if v.FieldOfView != 0 {
		sin, cos := vec.SinCos(v.FieldOfView / 2 * vec.Degree)
		focal = cos / sin
	}
	at := v.stand(v.target(centre), float64(radius*margin*math.Sqrt(1+float64(focal*focal))))
	if v.Eye != nil && vector(*v.Eye) == v.target(centre) {
		return nil, errors.New("the camera's eye and target are the same point")
	}
	l := lens{focal: focal * cmp.Or(v.Zoom, 1), aspect: shot.Aspect, yUp: shot.YUp}
	if v.Orthographic {
		l.focal, l.orthographic = cmp.Or(v.Zoom, 1)/(radius*margin), true
	}
	l.near, l.far = at.depthRange(centre, radius)
	if shot.Roomy {
		l.near, l.far = nearest*radius, l.far+float64(roomyFar*radius)
	}
	l.near, l.far = cmp.Or(v.Near, l.near), cmp.Or(v.Far, l.far)
	if l.near >= l.far {
		return nil, errors.New("the camera's near distance must be less than its far one")
	}
	c := &Camera{Eye: at.eye, Radius: radius, View: at.view(), InverseView: at.inverseView()}
	c.Projection, c.InverseProjection = l.matrices()

	if !shot.Headlamp {
		at = View{}.stand(centre, radius)
	}
	c.Light = centre.Add(at.back.Scale(3 * radius)).Add(at.up.Scale(4 * radius)).Add(at.right.Scale(-3 * radius))
	if v.Light != nil {
		c.Light = *v.Light
	}
	c.LightViewProjection = frameFrom(c.Light, centre, radius, shot.YUp)
	return c, nil
}

func (v View) check() error {
	switch {
	case !(v.FieldOfView >= 0 && v.FieldOfView < 180):
		return errors.New("the camera's field of view must be above 0 and below 180 degrees")
	case !(min(v.Zoom, v.Near, v.Far) >= 0):
		return errors.New("the camera's zoom and its near and far distances must be above 0")
	case v.Eye != nil && v.Orbit != nil:
		return errors.New("the camera takes an eye or an orbit, not both")
	}
	return nil
}

func boundingSphere(low, high [3]float32) (centre vector, radius float64) {
	var half vector
	for i := range half {
		half[i] = float64((float64(high[i]) - float64(low[i])) / 2)
		centre[i] = float64(low[i]) + half[i]
	}
	return centre, cmp.Or(half.Length(), 1)
}

// A stance is a camera's place and axes.
type stance struct{ eye, right, up, back vector }

func (v View) target(centre vector) vector {
	if v.Target != nil {
		return *v.Target
	}
	return centre
}

func (v View) stand(target vector, distance float64) stance {
	up, back := vector{0, 1, 0}, vector{0.576, 0.28, 0.768}
	if v.Up != nil {
		up = *v.Up
	}
	if v.Orbit != nil {
		sinYaw, cosYaw := vec.SinCos(v.Orbit[0] * vec.Degree)
		sinPitch, cosPitch := vec.SinCos(v.Orbit[1] * vec.Degree)
		back = vector{sinYaw, 0, cosYaw}.Scale(cosPitch).Add(vector{0, sinPitch, 0})
	}
	if v.Eye != nil {
		return lookAlong(*v.Eye, vector(*v.Eye).Sub(target), up)
	}
	return lookAlong(target.Add(back.Scale(distance)), back, up)
}

func lookAlong(eye, back, up vector) stance {
	s := stance{eye: eye, back: back.Unit()}
	for _, up := range []vector{up.Unit(), {0, 0, -1}, {0, 1, 0}} { // the first that is not the line of sight
		right := up.Cross(s.back)
		if right.Length() > 1e-9 {
			s.right = right.Unit()
			break
		}
	}
	s.up = s.back.Cross(s.right)
	return s
}

func (s stance) depthRange(centre vector, radius float64) (near, far float64) {
	distance := s.eye.Sub(centre).Dot(s.back)
	near = max(distance-float64(depthMargin*radius), nearest*radius)
	return near, max(distance+float64(depthMargin*radius), 2*nearest*radius)
}

func (s stance) view() Matrix {
	m := Identity
	for row, axis := range []vector{s.right, s.up, s.back} {
		m[row] = [4]float64{axis[0], axis[1], axis[2], -axis.Dot(s.eye)}
	}
	return m
}

func (s stance) inverseView() Matrix {
	m := Identity
	for row := range 3 {
		m[row] = [4]float64{s.right[row], s.up[row], s.back[row], s.eye[row]}
	}
	return m
}

// frameFrom returns the view and projection of a camera that just sees all of a sphere from a given place.
func frameFrom(eye, centre vector, radius float64, yUp bool) Matrix {
	back := eye.Sub(centre)
	radii := back.Length() / (radius * margin)
	at := lookAlong(eye, back, vector{0, 1, 0})
	l := lens{focal: math.Sqrt(max(float64(radii*radii)-1, widest*widest)), aspect: 1, yUp: yUp}
	l.near, l.far = at.depthRange(centre, radius)
	projection, _ := l.matrices()
	return projection.Times(at.view())
}

type lens struct {
	focal, aspect, near, far float64
	orthographic, yUp        bool
}

// matrices returns the projection to Vulkan's clip space, in which depth runs from 0 to 1, and its inverse.
func (l lens) matrices() (projection, inverse Matrix) {
	x, y, span := l.focal/max(l.aspect, 1), l.focal*min(l.aspect, 1), l.far-l.near
	if !l.yUp {
		y = -y
	}
	if l.orthographic {
		return Matrix{{0: x}, {1: y}, {2: -1 / span, 3: -l.near / span}, {3: 1}},
			Matrix{{0: 1 / x}, {1: 1 / y}, {2: -span, 3: -l.near}, {3: 1}}
	}
	z := l.far / span
	return Matrix{{0: x}, {1: y}, {2: -z, 3: -z * l.near}, {2: -1}},
		Matrix{{0: 1 / x}, {1: 1 / y}, {3: -1}, {2: -1 / (z * l.near), 3: 1 / l.near}}
}
