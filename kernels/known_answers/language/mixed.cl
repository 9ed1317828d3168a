/* Two larger kernels, for mixed.program_test and mixed-unoptimized.program_test. */

/* SHA-256, as FIPS 180-4 defines it. */
constant uint round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
constant uint initial_hash[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

typedef struct { uint hash[8]; uchar block[64]; uint length; } Sha256;

uint turn(uint x, uint bits) { return rotate(x, 32 - bits); }

void compress(Sha256* state) {
  uint w[16], v[8];
  for (int t = 0; t < 8; t++) v[t] = state->hash[t];
  for (int t = 0; t < 64; t++) {
    if (t < 16) {
      const uchar* b = state->block + 4 * t;
      w[t] = upsample(upsample(b[0], b[1]), upsample(b[2], b[3]));
    } else {
      uint p = w[(t - 15) & 15], q = w[(t - 2) & 15];
      w[t & 15] += (turn(p, 7) ^ turn(p, 18) ^ p >> 3) + w[(t - 7) & 15] + (turn(q, 17) ^ turn(q, 19) ^ q >> 10);
    }
    uint first = v[7] + (turn(v[4], 6) ^ turn(v[4], 11) ^ turn(v[4], 25)) + bitselect(v[6], v[5], v[4]) +
                 round_constants[t] + w[t & 15];
    uint second = (turn(v[0], 2) ^ turn(v[0], 13) ^ turn(v[0], 22)) + bitselect(v[0], v[1], v[0] ^ v[2]);
    for (int k = 7; k > 0; k--) v[k] = v[k - 1];
    v[4] += first;
    v[0] = first + second;
  }
  for (int t = 0; t < 8; t++) state->hash[t] += v[t];
}

/* Each work-item hashes the first lengths[i] bytes of the message. */
kernel void sha256(global const uchar* message, global const uint* lengths, global uint8* digests) {
  size_t i = get_global_id(0);
  Sha256 state;
  state.length = lengths[i];
  for (int t = 0; t < 8; t++) state.hash[t] = initial_hash[t];
  uint padded = (state.length + 72) / 64 * 64;
  for (uint at = 0; at < padded; at++) {
    uchar next = at < state.length ? message[at] : at == state.length ? 0x80 : 0;
    if (padded - at <= 4) next = (uchar)(state.length * 8 >> 8 * (padded - at - 1));
    state.block[at % 64] = next;
    if (at % 64 == 63) compress(&state);
  }
  digests[i] = vload8(0, state.hash);
}

/* A stack machine, whose work-items take different paths through one program and then swap their results
   through local memory. Its floating-point steps are exact. */
enum Operation { PUSH, COPY, SWAP, ADD, MULTIPLY, MIX, SCALE, SKIP_IF_ODD, REPEAT, STOP };

typedef struct { uint stack[8]; int top; int next; uint laps; } Machine;

void push(Machine* machine, uint value) { machine->stack[machine->top++] = value; }
uint pop(Machine* machine) { return machine->stack[--machine->top]; }

bool advance(Machine* machine, constant short2* program) {
  short2 instruction = program[machine->next++];
  if (instruction.x == STOP) return false;
  uint a = pop(machine), b;
  switch ((enum Operation)instruction.x) {
    case PUSH: push(machine, a); a = instruction.y; break;
    case COPY: push(machine, a); break;
    case SWAP: b = pop(machine); push(machine, a); a = b; break;
    case ADD: a += pop(machine); break;
    case MULTIPLY: b = pop(machine); a = a * b + mul_hi(a, b); break;
    case MIX: a = as_uint(as_uchar4(a).wzyx) ^ a >> instruction.y; break;
    case SCALE: {
      float4 parts = convert_float4(as_uchar4(a)) * 0.25f + (float)instruction.y;
      a += (uint)(parts.x + parts.y + parts.z + parts.w);
      break;
    }
    case SKIP_IF_ODD: machine->next += a & 1 ? instruction.y : 0; break;
    default: if (machine->laps-- > 0) machine->next += instruction.y;
  }
  push(machine, a);
  return true;
}

kernel void interpret(global const uint* in, constant short2* program, global uint* results) {
  local uint shared[16];
  size_t i = get_global_id(0), lane = get_local_id(0);
  Machine machine = {{in[i]}, 1, 0, in[i] % 5};
  while (advance(&machine, program)) {}
  shared[lane] = pop(&machine);
  barrier(CLK_LOCAL_MEM_FENCE);
  results[i] = shared[lane] - 3 * shared[15 - lane];
}
