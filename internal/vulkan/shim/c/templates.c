// Update templates say how the program has laid out its descriptors. The shim turns them into plain writes.

typedef struct {
  VkPipelineBindPoint bind_point;
  size_t scratch_size;
  uint32_t count;
  VkDescriptorUpdateTemplateEntry entries[];
} Template;

// Returns the size of one descriptor's description, or 0 for the bytes of an inline uniform block.
static size_t description_size(VkDescriptorType type) {
  if (has_image_info(type)) return sizeof(VkDescriptorImageInfo);
  if (has_buffer_info(type)) return sizeof(VkDescriptorBufferInfo);
  return has_buffer_view(type) ? sizeof(VkBufferView) : 0;
}

static VkResult vkCreateDescriptorUpdateTemplate(VkDevice device, const VkDescriptorUpdateTemplateCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkDescriptorUpdateTemplate *handle) {
  uint32_t count = info->descriptorUpdateEntryCount;
  Template *template = calloc(1, sizeof *template + count * sizeof *template->entries);
  if (!template) return VK_ERROR_OUT_OF_HOST_MEMORY;
  template->bind_point = info->pipelineBindPoint;
  template->count = count;
  for (uint32_t i = 0; i < count; i++) {
    VkDescriptorUpdateTemplateEntry entry = info->pDescriptorUpdateEntries[i];
    template->entries[i] = entry;
    template->scratch_size += sizeof(VkWriteDescriptorSet) + sizeof(VkWriteDescriptorSetInlineUniformBlock) +
                              entry.descriptorCount * description_size(entry.descriptorType);
  }
  *handle = new_handle(device->base.connection);
  return keep_record(device, *handle ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY, *handle, TEMPLATE, template);
}

static void vkDestroyDescriptorUpdateTemplate(VkDevice device, VkDescriptorUpdateTemplate template,
                                              const VkAllocationCallbacks *allocator) {
  release_handle(device->base.connection, template);
}

// Returns the writes that a template stands for, in memory from malloc. If it cannot, the device is lost.
static VkWriteDescriptorSet *expand(const Dispatchable *sender, const char *command, const Template *template,
                                    VkDescriptorSet set, const uint8_t *data) {
  VkWriteDescriptorSet *writes = template && data ? malloc(template->scratch_size + 1) : NULL;
  if (!writes) {
    refuse(sender, command, template && data ? ": out of memory" : ": the template or its data is null or destroyed");
    return NULL;
  }
  uint8_t *scratch = (uint8_t *)(writes + template->count);
  for (uint32_t i = 0; i < template->count; i++) {
    const VkDescriptorUpdateTemplateEntry *entry = &template->entries[i];
    uint32_t count = entry->descriptorCount;
    size_t size = description_size(entry->descriptorType);
    void *list = scratch;
    writes[i] = (VkWriteDescriptorSet){
        0, NULL, set, entry->dstBinding, entry->dstArrayElement, count, entry->descriptorType, list, list, list};
    if (size == 0) {
      VkWriteDescriptorSetInlineUniformBlock block = {
          VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, NULL, count, data + entry->offset};
      writes[i].pNext = memcpy(scratch, &block, sizeof block);
      scratch += sizeof block;
      continue;
    }
    for (uint32_t j = 0; j < count; j++, scratch += size) {
      memcpy(scratch, data + entry->offset + j * entry->stride, size);
    }
  }
  return writes;
}

static void vkUpdateDescriptorSetWithTemplate(VkDevice device, VkDescriptorSet set, VkDescriptorUpdateTemplate handle,
                                              const void *data) {
  const Template *template = record_of(device->base.connection, handle, TEMPLATE);
  VkWriteDescriptorSet *writes = expand(&device->base, "vkUpdateDescriptorSetWithTemplate", template, set, data);
  if (writes) send_vkUpdateDescriptorSets(device, template->count, writes, 0, NULL);
  free(writes);
}

static void vkCmdPushDescriptorSetWithTemplate(VkCommandBuffer buffer, VkDescriptorUpdateTemplate handle,
                                               VkPipelineLayout layout, uint32_t set, const void *data) {
  const Template *template = record_of(buffer->base.connection, handle, TEMPLATE);
  VkWriteDescriptorSet *writes = expand(&buffer->base, "vkCmdPushDescriptorSetWithTemplate", template, 0, data);
  if (writes) send_vkCmdPushDescriptorSet(buffer, template->bind_point, layout, set, template->count, writes);
  free(writes);
}

static void vkCmdPushDescriptorSetWithTemplate2(VkCommandBuffer buffer,
                                                const VkPushDescriptorSetWithTemplateInfo *info) {
  vkCmdPushDescriptorSetWithTemplate(buffer, info->descriptorUpdateTemplate, info->layout, info->set, info->pData);
}
