/*!
[config]
name: Switches, divergent loops, short circuits and helper calls
clc_version_max: 12

[test]
kernel_name: control_flow
global_size: 128 1 1
local_size: NULL
arg_in: 0 buffer uint[128] repeat 0 1 2 3 0x7fffffff 0x80000000 0xffffffff 0x9e3779b9 1000 0x12345678 77 \
    0xdeadbeef 0xf00d
arg_out: 1 buffer uint[128] repeat 0x1802c 0x2fffe 0x17ffb 0x17fff 0x8002ffe2 0x4001802c 0x2ffe2 \
    0xdaa586d9 0x7fff7e08 0xf6e5d4b9 62 0x63f6c34b 0x43840
arg_out: 2 buffer uint[128] repeat 7 7 7 7 5 1 2 7 3 4 6 7 7
arg_out: 3 buffer uint[128] repeat 4352 0x9001101 0xa009107 0xb013102 0xd2aaa1b 0xe001a1b 0x632aaa0d \
    0x6311aa07 0x630b646a 0x1f0b6966 0x141e2223 0x632aaa6d 0x251e250b
arg_out: 4 buffer uint[128] repeat 0x1e0028 0x1e00ca 0x1e0028 0x1f004c 0x15004d 0xa000e 0xb001a 0xb0047 \
    0x150032 0x150032 0x1f00d3 0xb001a 0x1500d4
arg_out: 5 buffer uint[128] repeat 398 71 104 137 0x4928959d 0x49249284 0x924d2801 0x8896efb8 0x4798 \
    0xc074cddd 1688 0x320a6724 0xd7a98
!*/

uint dense_switch(uint x) {
  uint r = x;
  for (uint k = 0; k < 4; k++) {
    switch (((x >> (3 * k)) + k) & 7) {
      case 0: r += 11; break;
      case 1: r ^= 0x5555; /* falls through */
      case 2: r *= 3; break;
      case 3:
      case 4: r >>= 1; break;
      case 5: continue;
      default: r -= 7; break;
      case 6: r = ~r;
    }
    r += k;
  }
  return r;
}

uint sparse_switch(int x) {
  switch (x) {
    case INT_MIN: return 1;
    case -1: return 2;
    case 1000: return 3;
    case 0x12345678: return 4;
    case INT_MAX: return 5;
    case 77: return 6;
  }
  return 7;
}

/* Neighbouring work-items leave each of these at different times. */
uint divergent_loops(uint x) {
  uint steps = 0, digits = 0, total = 0, found = 99, n = x % 97 + 1;
  while (n != 1) {
    n = n & 1 ? 3 * n + 1 : n / 2;
    steps++;
  }
  n = x;
  do {
    digits++;
  } while ((n /= 10) != 0);
  for (int a = x & 15; a >= 0; a--) {
    if (a % 3 == 1) continue;
    for (int b = 0; b < 8; b++) {
      if (b > a) break;
      total += (a ^ b) + 1;
    }
  }
  for (uint a = 0; a < 8; a++) {
    for (uint b = 0; b < 8; b++) {
      if (a * b == x % 23) {
        found = a * 8 + b;
        goto done;
      }
    }
  }
done:
  return steps | digits << 8 | total << 12 | found << 24;
}

bool noted(uint* trace, bool value) {
  *trace = *trace * 3 + 1 + value;
  return value;
}

uint short_circuits(uint x) {
  uint trace = 0;
  uint r = (noted(&trace, x & 1) && noted(&trace, x & 2)) || noted(&trace, x & 8);
  r += noted(&trace, as_int(x) < 0) ? 10 : noted(&trace, x > 100) ? 20 : 30;
  return r << 16 | trace;
}

uint common_divisor(uint a, uint b) {
  for (;;) {
    if (b == 0) return a;
    uint rest = a % b;
    a = b;
    b = rest;
  }
}

void divide(uint x, uint* quotient, uint* rest) {
  *quotient = x / 7;
  *rest = x % 7;
}

/* More arguments than most calling conventions keep in registers, and narrow ones to extend. */
uint weigh(char a, uchar b, short c, ushort d, float e, uint2 f, bool g, global const uint* h, int i) {
  return a + 2 * b + 3 * c + 4 * d + 5 * (uint)e + 6 * f.x + 7 * f.y + 8 * g + 9 * *h + 10 * i;
}

kernel void control_flow(global const uint* in, global uint* dense, global uint* sparse, global uint* loops,
                         global uint* logic, global uint* calls) {
  size_t i = get_global_id(0);
  uint x = in[i], quotient, rest;
  dense[i] = dense_switch(x);
  sparse[i] = sparse_switch(as_int(x));
  loops[i] = divergent_loops(x);
  logic[i] = short_circuits(x);
  divide(x, &quotient, &rest);
  calls[i] = common_divisor(x, 360) + quotient * 5 + rest +
             weigh(as_char((uchar)x), (uchar)x, as_short((ushort)x), (ushort)x, (float)(x & 63),
                   (uint2)(quotient, rest), true, in + i, 3);
}
