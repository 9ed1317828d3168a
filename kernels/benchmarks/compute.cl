// CHAINS chains of STEPS multiply-adds a round. `start` holds PERIOD sets of chains; The terms are arguments
// because NVIDIA's double precision loses 8% when all three operands are in registers.
//
// A compiler can drop none of them: it does not know the terms, and may not regroup floating-point arithmetic.
// It may regroup integers, so there each chain adds its neighbour, which leaves no shorter form.
#ifdef USES_uint
#define ADDEND(chain, step) x[((chain) + 1) % CHAINS]
#else
#define ADDEND(chain, step) ((step) == STEPS - 1 ? last_addend : addend)
#endif

KERNEL void compute(__global const VECTOR* restrict start, __global VECTOR* restrict end, int rounds,
                    TERM factor_term, TERM addend_term, TERM last_addend_term) {
  const uint item = get_global_id(0);
  const VECTOR factor = (SCALAR)factor_term;
  const VECTOR addend = (SCALAR)addend_term;
  const VECTOR last_addend = (SCALAR)last_addend_term;
  VECTOR x[CHAINS];
#pragma unroll
  for (int chain = 0; chain < CHAINS; ++chain) x[chain] = start[item % PERIOD * CHAINS + chain];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < STEPS; ++step) {
#pragma unroll
      for (int chain = 0; chain < CHAINS; ++chain) x[chain] = x[chain] * factor + ADDEND(chain, step);
    }
  }
#pragma unroll
  for (int chain = 0; chain < CHAINS; ++chain) end[item * CHAINS + chain] = x[chain];
}
