// One head of attention, a block of 32 keys at a time, with a running softmax. It takes 28 KiB of local
// memory, as HAT's own does.
#define BLOCK 32
#define WIDEST 64
typedef struct Tiles_s {
  float queries[BLOCK * WIDEST];
  float keys[BLOCK * WIDEST];
  float values[BLOCK * WIDEST];
  float scores[BLOCK * BLOCK];
} Tiles_t;
typedef struct Row_s { float array[WIDEST]; } Row_t;

HAT_KERNEL void attention(HAT_GLOBAL_MEM F32Array_t* queries, HAT_GLOBAL_MEM F32Array_t* keys,
                          HAT_GLOBAL_MEM F32Array_t* values, HAT_GLOBAL_MEM F32Array_t* output, int width, float scale) {
  HAT_LOCAL_MEM Tiles_t tiles;
  Row_t sums;
  int lane = HAT_LIX;
  int row = HAT_GIX;
  for (int d = 0; d < width; d = d + 1) {
    tiles.queries[(long)(lane * WIDEST + d)] = queries->array[(long)(row * width + d)];
    sums.array[(long)d] = 0.0f;
  }
  float highest = -16.0f;  // No score is lower.
  float total = 0.0f;
  for (int first = 0; first < HAT_GSX; first = first + BLOCK) {
    for (int d = 0; d < width; d = d + 1) {
      tiles.keys[(long)(lane * WIDEST + d)] = keys->array[(long)((first + lane) * width + d)];
      tiles.values[(long)(lane * WIDEST + d)] = values->array[(long)((first + lane) * width + d)];
    }
    HAT_BARRIER;
    float before = highest;
    for (int key = 0; key < BLOCK; key = key + 1) {
      float score = 0.0f;
      for (int d = 0; d < width; d = d + 1) {
        score = score + tiles.queries[(long)(lane * WIDEST + d)] * tiles.keys[(long)(key * WIDEST + d)];
      }
      tiles.scores[(long)(lane * BLOCK + key)] = score * scale;
      highest = max(highest, score * scale);
    }
    float shrink = exp(before - highest);
    total = total * shrink;
    for (int d = 0; d < width; d = d + 1) {
      sums.array[(long)d] = sums.array[(long)d] * shrink;
    }
    for (int key = 0; key < BLOCK; key = key + 1) {
      float weight = exp(tiles.scores[(long)(lane * BLOCK + key)] - highest);
      total = total + weight;
      for (int d = 0; d < width; d = d + 1) {
        sums.array[(long)d] = sums.array[(long)d] + weight * tiles.values[(long)(key * WIDEST + d)];
      }
    }
    HAT_BARRIER;
  }
  for (int d = 0; d < width; d = d + 1) {
    output->array[(long)(row * width + d)] = sums.array[(long)d] / total;
  }
}
