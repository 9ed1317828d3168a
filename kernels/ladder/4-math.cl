// What a runtime defines in its kernel library. The argument is zero, which the compiler cannot know.
__kernel void rung(__global int* answer) {
  const float4 zero = (float4)((float)get_global_id(0));
  answer[0] = (int)((exp(zero) + sqrt(zero + 225.0f)).w + 0.5f);
}
