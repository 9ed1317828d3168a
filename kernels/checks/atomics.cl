// Every atomic function, on a cell of its own in global and in local memory. An exchange before each keeps the
// cell changing, which min, max, and and or would soon stop doing. Both record what they returned.
//
// HAT_BITS is 32 or 64. HAT_SPELLING is 0 for atomic_add, 1 for atom_add and 2 for atomic_fetch_add_explicit.
#if HAT_BITS == 64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#if HAT_EXTENDED
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
typedef ulong Word;
#define FOR_BOTH_SIGNS(space) ALL(space, ulong) ALL(space, long)
#else
#if HAT_SPELLING == 1
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#endif
typedef uint Word;
#define FOR_BOTH_SIGNS(space) ALL(space, uint) ALL(space, int)
#endif

#if HAT_SPELLING == 2
#define RELAXED memory_order_relaxed, memory_scope_device
#define CELL(space, T) ((volatile space atomic_##T*)cell)
#define FETCH(name, space, T, x) atomic_fetch_##name##_explicit(CELL(space, T), (T)(x), RELAXED)
#define COUNT(name, instead, space, T) FETCH(instead, space, T, 1)
#define XCHG(space, T, x) atomic_exchange_explicit(CELL(space, T), (T)(x), RELAXED)
#define CMPXCHG(space, T)                                                                                  \
  (atomic_compare_exchange_strong_explicit(CELL(space, T), &seen, (T)operand, memory_order_relaxed, RELAXED) \
       ? (T)compared                                                                                       \
       : seen)
#else
#if HAT_SPELLING == 1
#define NAMED(name) atom_##name
#else
#define NAMED(name) atomic_##name
#endif
#define CELL(space, T) ((volatile space T*)cell)
#define FETCH(name, space, T, x) NAMED(name)(CELL(space, T), (T)(x))
#define COUNT(name, instead, space, T) NAMED(name)(CELL(space, T))
#define XCHG(space, T, x) NAMED(xchg)(CELL(space, T), (T)(x))
#define CMPXCHG(space, T) NAMED(cmpxchg)(CELL(space, T), seen, (T)operand)
#endif

#define RECORD(space, T, call)         \
  *returned++ = XCHG(space, T, stir); \
  *returned++ = call;                  \
  ++cell;

// min and max may be macros, which must not be expanded on their way into a name.
#undef min
#undef max

#if HAT_EXTENDED
#define EXTENDED(space, T)                        \
  RECORD(space, T, FETCH(min, space, T, operand)) \
  RECORD(space, T, FETCH(max, space, T, operand)) \
  RECORD(space, T, FETCH(and, space, T, operand)) \
  RECORD(space, T, FETCH(or, space, T, operand))  \
  RECORD(space, T, FETCH(xor, space, T, operand))
#else
#define EXTENDED(space, T)
#endif

#define ALL(space, T)                               \
  {                                                 \
    T seen = compared;                              \
    RECORD(space, T, XCHG(space, T, operand))       \
    RECORD(space, T, FETCH(add, space, T, operand)) \
    RECORD(space, T, FETCH(sub, space, T, operand)) \
    RECORD(space, T, COUNT(inc, add, space, T))     \
    RECORD(space, T, COUNT(dec, sub, space, T))     \
    RECORD(space, T, CMPXCHG(space, T))             \
    EXTENDED(space, T)                              \
  }

#if HAT_BITS == 32 && HAT_SPELLING == 0
#define FLOAT(space) RECORD(space, uint, as_uint(XCHG(space, float, as_float(operand))))
#else
#define FLOAT(space)
#endif

// `sharers` work-items in a row use one set of `functions` cells, as far as a group reaches for the local ones.
// Those start from `local_cells`, and end there.
__kernel void contend(__global const Word* operands, __global Word* returned, __global Word* global_cells,
                      __global Word* local_cells, __local Word* tile, uint functions, uint sharers) {
  const uint id = get_global_id(0);
  const Word stir = operands[3 * id];
  const Word operand = operands[3 * id + 1];
  const Word compared = operands[3 * id + 2];
  const uint local_sharers = sharers < get_local_size(0) ? sharers : get_local_size(0);
  const uint keeps = id % local_sharers == 0 ? functions : 0;
  returned += 4 * functions * id;
  local_cells += id / local_sharers * functions;
  tile += get_local_id(0) / local_sharers * functions;

  for (uint i = 0; i < keeps; ++i) tile[i] = local_cells[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  {
    __global Word* cell = global_cells + id / sharers * functions;
    FOR_BOTH_SIGNS(__global) FLOAT(__global)
  }
  {
    __local Word* cell = tile;
    FOR_BOTH_SIGNS(__local) FLOAT(__local)
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < keeps; ++i) local_cells[i] = tile[i];
}
