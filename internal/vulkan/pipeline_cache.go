package vulkan

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A pipelineCache holds nothing: compiling takes milliseconds, and the device keeps the programs that it has built.
type pipelineCache struct{}

func (d *device) CreatePipelineCache(c *vk.CreatePipelineCache) error {
	put(d, c.PipelineCache, new(pipelineCache))
	return nil
}

func (d *device) DestroyPipelineCache(c *vk.DestroyPipelineCache) error {
	remove[*pipelineCache](d, c.PipelineCache)
	return nil
}

func (d *device) MergePipelineCaches(c *vk.MergePipelineCaches) error {
	get[*pipelineCache](d, c.DstCache)
	for _, source := range c.SrcCaches {
		get[*pipelineCache](d, source)
	}
	return nil
}

func (d *device) GetPipelineCacheData(c *vk.GetPipelineCacheData) (err error) {
	get[*pipelineCache](d, c.PipelineCache)
	header := vk.PipelineCacheHeaderVersionOne{
		HeaderVersion:     vk.PipelineCacheHeaderVersionOneBit,
		VendorID:          properties10.VendorID,
		DeviceID:          properties10.DeviceID,
		PipelineCacheUUID: cacheUUID,
	}
	header.HeaderSize = uint32(binary.Size(header))
	c.Data, err = binary.Append(nil, binary.LittleEndian, header)
	return err
}
