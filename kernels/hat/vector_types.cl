// The data of an F32Array starts at byte 4, so no vector here is aligned to its size.
HAT_KERNEL void vectors(HAT_GLOBAL_MEM F32Array_t* a, HAT_GLOBAL_MEM F32ArrayPadded_t* b, HAT_GLOBAL_MEM F32Array_t* out) {
  long at = (long)HAT_GIX * 4;
  float4 u = VLOADN(4, a->array[at]);
  float4 v = VLOADN(4, b->array[at]);
  float4 mixed = (u * v) + VECTOR_OF4(float4, u.w, u.z, v.y, v.x);
  mixed.y = mixed.y - u.x;
  float2 pair = VLOADN(2, a->array[at + 1]) * VECTOR_OF2(float2, 2.0f, v.w);
  float3 triple = VLOADN(3, b->array[at + 1]) - VECTOR_OF3(float3, u.x, u.y, 1.0f);
  VSTOREN(4, mixed, out->array[(long)HAT_GIX * 9]);
  VSTOREN(3, triple, out->array[(long)HAT_GIX * 9 + 6]);
  VSTOREN(2, pair, out->array[(long)HAT_GIX * 9 + 4]);
}
