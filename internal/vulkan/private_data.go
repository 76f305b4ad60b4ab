package vulkan

import (
	"maps"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

type privateDataSlot struct{ handle vk.PrivateDataSlot }

// A privateKey never matches an object made later, since handles are not used twice.
type privateKey struct {
	slot   *privateDataSlot
	object uint64
}

func (d *deviceCore) CreatePrivateDataSlot(c *vk.CreatePrivateDataSlot) error {
	put(d, c.PrivateDataSlot, &privateDataSlot{c.PrivateDataSlot})
	return nil
}

func (d *deviceCore) DestroyPrivateDataSlot(c *vk.DestroyPrivateDataSlot) error {
	slot := remove[*privateDataSlot](d, c.PrivateDataSlot)
	maps.DeleteFunc(d.privateData, func(key privateKey, _ uint64) bool { return key.slot == slot })
	return nil
}

func (d *deviceCore) SetPrivateData(c *vk.SetPrivateData) error {
	d.privateData[privateKey{get[*privateDataSlot](d, c.PrivateDataSlot), c.ObjectHandle}] = c.Data
	return nil
}

func (d *deviceCore) GetPrivateData(c *vk.GetPrivateData) error {
	c.Data = d.privateData[privateKey{get[*privateDataSlot](d, c.PrivateDataSlot), c.ObjectHandle}]
	return nil
}
