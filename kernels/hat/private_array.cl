typedef struct Counts_s { int array[16]; } Counts_t;

// The digit that a number has most often in hexadecimal. The data chooses the indices, so the array cannot
// become registers.
HAT_KERNEL void commonestDigit(HAT_GLOBAL_MEM S32Array_t* input, HAT_GLOBAL_MEM S32Array_t* output) {
  Counts_t counts;
  for (int digit = 0; digit < 16; digit = digit + 1) {
    counts.array[(long)digit] = 0;
  }
  int number = input->array[(long)HAT_GIX];
  for (int shift = 0; shift < 32; shift = shift + 4) {
    int digit = (number >> shift) & 15;
    counts.array[(long)digit] = counts.array[(long)digit] + 1;
  }
  int best = 0;
  for (int digit = 1; digit < 16; digit = digit + 1) {
    if (counts.array[(long)digit] > counts.array[(long)best]) {
      best = digit;
    }
  }
  output->array[(long)HAT_GIX] = counts.array[(long)best] * 16 + best;
}
