// Vulkan ignores some pointers, which may then be garbage. The generator's rules use these functions to tell.

static bool has_sampler(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static bool has_image_info(VkDescriptorType type) {
  return has_sampler(type) || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
         type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}

static bool has_buffer_info(VkDescriptorType type) {
  return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

static bool has_buffer_view(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

enum {
  VERTEX_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
  PRE_RASTERIZATION = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
  FRAGMENT_SHADER = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
  FRAGMENT_OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
};

// Returns the subsets of state that a description holds itself, and does not take from libraries.
static uint32_t own_subsets(const VkGraphicsPipelineCreateInfo *info) {
  const VkGraphicsPipelineLibraryCreateInfoEXT *subsets =
      find_link(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  const VkPipelineLibraryCreateInfoKHR *libraries =
      find_link(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  const VkPipelineCreateFlags2CreateInfo *flags =
      find_link(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
  if (subsets) return subsets->flags;
  if ((flags ? flags->flags : info->flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) return 0;
  if (libraries && libraries->libraryCount) return 0;
  return VERTEX_INPUT | PRE_RASTERIZATION | FRAGMENT_SHADER | FRAGMENT_OUTPUT;
}

static bool is_dynamic(const VkGraphicsPipelineCreateInfo *info, VkDynamicState state) {
  const VkPipelineDynamicStateCreateInfo *dynamic = info->pDynamicState;
  for (uint32_t i = 0; dynamic && dynamic->pDynamicStates && i < dynamic->dynamicStateCount; i++) {
    if (dynamic->pDynamicStates[i] == state) return true;
  }
  return false;
}

static bool has_tessellation(const VkGraphicsPipelineCreateInfo *info) {
  for (uint32_t i = 0; info->pStages && i < info->stageCount; i++) {
    if (info->pStages[i].stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) return true;
  }
  return false;
}

static LivePipelineState live_pipeline_state(Connection *c, const VkGraphicsPipelineCreateInfo *info) {
  uint32_t subsets = own_subsets(info);
  bool has_geometry = subsets & PRE_RASTERIZATION;
  bool discards = has_geometry && !is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) &&
                  info->pRasterizationState && info->pRasterizationState->rasterizerDiscardEnable;
  bool has_shader = !discards && subsets & FRAGMENT_SHADER, has_output = !discards && subsets & FRAGMENT_OUTPUT;

  bool has_color = false, has_depth_stencil = false;
  const RenderPass *pass = record_of(c, info->renderPass, RENDER_PASS);
  const VkPipelineRenderingCreateInfo *rendering =
      find_link(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  if (pass && info->subpass < pass->subpass_count) {
    has_color = pass->subpasses[info->subpass].has_color;
    has_depth_stencil = pass->subpasses[info->subpass].has_depth_stencil;
  } else if (!has_output) {
    has_depth_stencil = true; // a library for the fragment shader cannot know
  } else if (rendering) {
    has_color = rendering->colorAttachmentCount > 0;
    has_depth_stencil = rendering->depthAttachmentFormat || rendering->stencilAttachmentFormat;
  }

  return (LivePipelineState){
      .stages = subsets & (PRE_RASTERIZATION | FRAGMENT_SHADER),
      .vertex_input = subsets & VERTEX_INPUT && !is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT),
      .input_assembly = subsets & VERTEX_INPUT,
      .tessellation = has_geometry && has_tessellation(info),
      .viewport = has_geometry && !discards,
      .viewports = !is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT) &&
                   !is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT),
      .scissors = !is_dynamic(info, VK_DYNAMIC_STATE_SCISSOR) && !is_dynamic(info, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT),
      .rasterization = has_geometry,
      .multisample = has_shader || has_output,
      .sample_mask = !is_dynamic(info, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT),
      .depth_stencil = has_shader && has_depth_stencil,
      .color_blend = has_output && has_color,
      .blend_attachments = !is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) ||
                           !is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) ||
                           !is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT),
      .color_formats = subsets & FRAGMENT_OUTPUT && !info->renderPass,
  };
}

// Creating a pipeline reports no time, since what a program sees must not follow the machine.
static void give_creation_feedback(const VkPipelineCreationFeedbackCreateInfo *info) {
  *info->pPipelineCreationFeedback = (VkPipelineCreationFeedback){VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT, 0};
  for (uint32_t i = 0; i < info->pipelineStageCreationFeedbackCount; i++) {
    info->pPipelineStageCreationFeedbacks[i] = *info->pPipelineCreationFeedback;
  }
}
