typedef struct Colour_s { byte red; byte green; byte blue; } Colour_t;
typedef struct Patch_s { Colour_t colour; boolean masked; short weight; byte pad_Zr81c[2]; long score; } Patch_t;
typedef struct PatchTable_s { int length; byte pad_w0Tbe[4]; Patch_t patch[1]; } PatchTable_t;

HAT_FUNC int squaredGap(byte channel, int wanted) {
  int gap = (channel & 255) - (wanted & 255);
  return gap * gap;
}

HAT_KERNEL void scorePatches(HAT_GLOBAL_MEM PatchTable_t* table, int wanted) {
  HAT_GLOBAL_MEM Patch_t* patch = &table->patch[(long)HAT_GIX];
  HAT_GLOBAL_MEM Colour_t* colour = &patch->colour;
  if (!patch->masked) {
    int gap = squaredGap(colour->red, wanted >> 16) + squaredGap(colour->green, wanted >> 8) +
              squaredGap(colour->blue, wanted);
    patch->score = patch->score + (long)gap * patch->weight;
    patch->masked = 1;
  }
}
