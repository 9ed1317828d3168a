// Register tiles again, moved and summed as float4. The panel of a is transposed, so that a work-item's four
// factors are adjacent, and the next panels are fetched while these are in use. The lanes of b lie 16 apart:
// HAT's structs promise no alignment, so a GPU reads them one by one, and would meet bank conflicts.
#define BLOCK 64
#define DEPTH 16
#define PITCH 68  // Four more than a block, which spreads the transposing writes over the banks.
typedef struct Panel_s { float array[DEPTH * PITCH]; } Panel_t;

HAT_KERNEL void matmul(HAT_GLOBAL_MEM F32ArrayPadded_t* a, HAT_GLOBAL_MEM F32ArrayPadded_t* b,
                       HAT_GLOBAL_MEM F32ArrayPadded_t* c, int size) {
  HAT_LOCAL_MEM Panel_t panelA;
  HAT_LOCAL_MEM Panel_t panelB;
  int x = HAT_LIX;
  int y = HAT_LIY;
  int top = HAT_BIY * BLOCK;
  int left = HAT_BIX * BLOCK;
  int rowA = y * 4 + x / 4;
  int depthA = x % 4 * 4;
  float4 sums0 = VECTOR_OF4(float4, 0.0f, 0.0f, 0.0f, 0.0f);
  float4 sums1 = sums0;
  float4 sums2 = sums0;
  float4 sums3 = sums0;
  float4 nextA = VLOADN(4, a->array[(long)((top + rowA) * size + depthA)]);
  float4 nextB = VLOADN(4, b->array[(long)(y * size + left + x * 4)]);
  for (int next = DEPTH; next <= size; next = next + DEPTH) {
    panelA.array[(long)(depthA * PITCH + rowA)] = nextA.x;
    panelA.array[(long)((depthA + 1) * PITCH + rowA)] = nextA.y;
    panelA.array[(long)((depthA + 2) * PITCH + rowA)] = nextA.z;
    panelA.array[(long)((depthA + 3) * PITCH + rowA)] = nextA.w;
    panelB.array[(long)(y * PITCH + x)] = nextB.x;
    panelB.array[(long)(y * PITCH + x + 16)] = nextB.y;
    panelB.array[(long)(y * PITCH + x + 32)] = nextB.z;
    panelB.array[(long)(y * PITCH + x + 48)] = nextB.w;
    HAT_BARRIER;
    if (next < size) {
      nextA = VLOADN(4, a->array[(long)((top + rowA) * size + next + depthA)]);
      nextB = VLOADN(4, b->array[(long)((next + y) * size + left + x * 4)]);
    }
    for (int k = 0; k < DEPTH; k = k + 1) {
      float4 factors = VLOADN(4, panelA.array[(long)(k * PITCH + y * 4)]);
      long at = (long)(k * PITCH + x);
      float4 row = VECTOR_OF4(float4, panelB.array[at], panelB.array[at + 16], panelB.array[at + 32],
                              panelB.array[at + 48]);
      sums0 = sums0 + factors.x * row;
      sums1 = sums1 + factors.y * row;
      sums2 = sums2 + factors.z * row;
      sums3 = sums3 + factors.w * row;
    }
    HAT_BARRIER;
  }
  long corner = (long)((top + y * 4) * size + left + x * 4);
  VSTOREN(4, sums0, c->array[corner]);
  VSTOREN(4, sums1, c->array[corner + size]);
  VSTOREN(4, sums2, c->array[corner + 2 * size]);
  VSTOREN(4, sums3, c->array[corner + 3 * size]);
}
