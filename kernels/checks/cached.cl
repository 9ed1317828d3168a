// One of many programs that differ in HAT_KEY alone, so that a binary of another one gives a wrong result.
__constant uint shifts[4] = {3, 7, 11, 13};

__kernel void cached(__global uint* output) {
  const uint i = get_global_id(0);
  const uint x = (i + 1) * HAT_KEY;
  output[i] = x ^ (x >> shifts[i % 4]);
}
