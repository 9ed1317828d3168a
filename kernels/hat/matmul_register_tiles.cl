// A group of 16 x 16 computes a block of 64 x 64, and each work-item 4 x 4 of it in private memory. It serves
// both float and, after the half prelude, F16.
#ifdef F16_OF
#define MATRIX F16Array_t
#define NUMBER half
#define ELEMENT(matrix, index) (&(matrix)->array[(long)(index)])->value
#else
#define MATRIX F32ArrayPadded_t
#define NUMBER float
#define ELEMENT(matrix, index) (matrix)->array[(long)(index)]
#endif
#define BLOCK 64
#define DEPTH 16
typedef struct Panel_s { NUMBER array[BLOCK * DEPTH]; } Panel_t;
typedef struct Sums_s { NUMBER array[16]; } Sums_t;

HAT_KERNEL void matmul(HAT_GLOBAL_MEM MATRIX* a, HAT_GLOBAL_MEM MATRIX* b, HAT_GLOBAL_MEM MATRIX* c, int size) {
  HAT_LOCAL_MEM Panel_t panelA;
  HAT_LOCAL_MEM Panel_t panelB;
  Sums_t sums;
  int x = HAT_LIX;
  int y = HAT_LIY;
  int top = HAT_BIY * BLOCK;
  int left = HAT_BIX * BLOCK;
  for (int i = 0; i < 16; i = i + 1) {
    sums.array[(long)i] = 0;
  }
  for (int first = 0; first < size; first = first + DEPTH) {
    for (int i = 0; i < BLOCK; i = i + 16) {
      panelA.array[(long)((i + y) * DEPTH + x)] = ELEMENT(a, (top + i + y) * size + first + x);
      panelB.array[(long)(y * BLOCK + i + x)] = ELEMENT(b, (first + y) * size + left + i + x);
    }
    HAT_BARRIER;
    for (int k = 0; k < DEPTH; k = k + 1) {
      for (int i = 0; i < 4; i = i + 1) {
        NUMBER factor = panelA.array[(long)((i * 16 + y) * DEPTH + k)];
        for (int j = 0; j < 4; j = j + 1) {
          sums.array[(long)(i * 4 + j)] += factor * panelB.array[(long)(k * BLOCK + j * 16 + x)];
        }
      }
    }
    HAT_BARRIER;
  }
  for (int i = 0; i < 4; i = i + 1) {
    for (int j = 0; j < 4; j = j + 1) {
      ELEMENT(c, (top + i * 16 + y) * size + left + j * 16 + x) = sums.array[(long)(i * 4 + j)];
    }
  }
}
