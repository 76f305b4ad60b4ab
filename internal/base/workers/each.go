package workers

import "context"

// Each runs jobs 0 to count-1 on all CPUs. Each worker has a state of its own, zero at first.
func Each[State any](count int, job func(state *State, index int) error) error {
	states := make([]*State, Threads(0))
	return For(context.Background(), len(states), count, func(worker, index int) error {
		if states[worker] == nil {
			states[worker] = new(State)
		}
		return job(states[worker], index)
	})
}
