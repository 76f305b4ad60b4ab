package ir

// A dominatorTree says which basic blocks every path to a block has passed.
type dominatorTree struct {
	blockOf []int32 // for each instruction
	blocks  []treeNode
}

// The blocks that a node dominates are numbered from first on.
type treeNode struct{ parent, first, size int32 }

func newDominatorTree(c *Code) dominatorTree {
	t := dominatorTree{make([]int32, len(c.Insts)), make([]treeNode, 2)}
	// Loops are entered by a jump from in front, so forward jumps decide. Until a label is reached, blockOf
	// holds the nearest block that dominates all jumps to it.
	for i := 1; i < len(c.Insts); i++ {
		in, last := &c.Insts[i], int32(len(t.blocks)-1)
		if in.Op == OpLabel {
			t.blocks = append(t.blocks, treeNode{parent: t.blockOf[i]})
		} else if c.Insts[i-1].Op.IsJump() {
			t.blocks = append(t.blocks, treeNode{parent: last})
		}
		t.blockOf[i] = int32(len(t.blocks) - 1)
		if in.Op.IsJump() && int(in.Imm) > i {
			t.blockOf[in.Imm] = t.commonDominator(t.blockOf[in.Imm], t.blockOf[i])
		}
	}
	for b := len(t.blocks) - 1; b > 0; b-- {
		t.blocks[b].size++
		t.blocks[t.blocks[b].parent].size += t.blocks[b].size
	}
	nextChild := make([]int32, len(t.blocks))
	for b := 1; b < len(t.blocks); b++ {
		node := &t.blocks[b]
		node.first, nextChild[b] = nextChild[node.parent], nextChild[node.parent]+1
		nextChild[node.parent] += node.size
	}
	return t
}

// commonDominator returns the nearest block that dominates both. 0 stands for no block.
func (t *dominatorTree) commonDominator(a, b int32) int32 {
	for a != b && a != 0 {
		a, b = min(a, b), t.blocks[max(a, b)].parent
	}
	return b
}

// dominates reports whether every path to instruction b has passed a, which comes before it.
func (t *dominatorTree) dominates(a, b Ref) bool {
	above, below := &t.blocks[t.blockOf[a]], &t.blocks[t.blockOf[b]]
	return above.first <= below.first && below.first < above.first+above.size
}
