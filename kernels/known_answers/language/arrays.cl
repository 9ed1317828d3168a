/*!
[config]
name: Private arrays, constant memory, pointer arithmetic and vector components
clc_version_max: 12

[test]
kernel_name: arrays
global_size: 128 1 1
local_size: NULL
arg_in: 0 buffer uint[128] repeat 0 1 2 3 0x7fffffff 0x80000000 0xffffffff 0x9e3779b9 1000 0x12345678 77 \
    0xdeadbeef 0xf00d
arg_in: 1 buffer uint[7] 9 0x9e3779ba 0x3c6ef36b 0xdaa66d1c 0x78dde6cd 0x1715607e 0xb54cda2f
arg_out: 2 buffer uint[128] repeat 0 3009 6018 9027 0x28946961 0x7c80 0xdcfd2dfb 0x60dbc1da 0xb87c \
    0xd7bb39d1 0x1e11d8 0x91d430f5 0x1774fdb3
arg_out: 3 buffer uint[128] repeat 0x93cda71a 0x842d551a 0x394031a 0x2de8a62 0x198da162 0xad55b362 \
    0x93cda71a 0xad81b11a 0x72e06662 0xac1e8f62 0x394031a 0xad83281a 0xa801fa1a
arg_out: 4 buffer uint[128] repeat 0x79b7 0x10818 0x113bc 0x25828 0x3937f 0x4d585 0x31b40 0x81b3bead \
    0x3f3ea 0x6c19dd91 0x2c590 0x659650c4 0x15db24
arg_out: 5 buffer uint[128] repeat 0x1eeba2 0x2e2538 0x4c974a 0x6b42f5 0x1224968 0x1ed081 0x1225e19 \
    0x2dc2e9 0x1ed5f1 0x1ef3a2 0xc6a866 0x121c7f8 0xc6bbd6
arg_out: 6 buffer uint[128] repeat 0xb54cda26 0x892219c4 0x44b315a6 0 0xe6ea9f77 0xe6c89e77 0x6feab733 \
    0x89222944 0 0 0x78dde6c4 0x89222944 0xdaa66d15
arg_out: 7 buffer uint[128] repeat 1924 0xf424 0x1e0c4 0x2cd64 0xffff1ae4 1924 0xffff1ae4 0x6e2a724 \
    0x39c5884 0xa06cb284 0x4733a4 0x589bb0e4 0xdde20ba4
!*/

typedef struct { char factor; short base; float scale; } Row;

constant uint primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
constant Row rows[3] = {{-1, 1000, 0.5f}, {2, -2000, 4.0f}, {-3, 3000, 16.0f}};
constant char text[] = "known answers";
constant int4 quads[2] = {(int4)(1, 2, 3, 4), (int4)(5, 6, 7, 8)};

void sort(uchar* begin, uchar* end) {
  for (uchar* next = begin + 1; next < end; next++) {
    uchar value = *next;
    uchar* place = next;
    for (; place > begin && place[-1] > value; place--) *place = place[-1];
    *place = value;
  }
}

kernel void arrays(global const uint* in, constant uint* given, global uint* sorted, global uint* initialised,
                   global uint* large, global uint* tables, global uint* constant_argument,
                   global uint* components) {
  size_t i = get_global_id(0);
  uint x = in[i], hash = 0;

  uchar bytes[9];
  for (uint k = 0; k < 9; k++) bytes[k] = (uchar)(rotate(x, 5 * k) * (k + 1));
  sort(bytes, bytes + 9);
  for (uint k = 0; k < 9; k++) hash = hash * 31 + bytes[k];
  sorted[i] = hash;

  /* What an initialiser leaves out is zero. */
  short grid[3][5] = {{1, 2, 3}, {4}};
  grid[x % 3][x % 5] -= 100;
  hash = 0;
  for (uint k = 0; k < 15; k++) hash = hash * 31 + grid[k % 3][k / 3];
  initialised[i] = hash;

  /* Too large for registers, and each work-item must have its own. */
  uint many[200], place = x % 200;
  for (uint k = 0; k < 200; k++) many[k] = x + k * k;
  hash = 0;
  for (uint k = 0; k < 20; k++) {
    hash += many[place];
    many[place] = k;
    place = (hash >> 3) % 200;
  }
  large[i] = hash;

  constant Row* row = &rows[x % 3];
  tables[i] = primes[x & 7] * 1000003 + row->factor * row->base + (int)(row->scale * 2.0f) +
              text[x % sizeof text] * 256 + quads[x & 1].z;

  constant uint* last = given + 6;
  constant_argument[i] = given[x % 7] ^ *(last - x % 5);

  uint4 v = (uint4)(x) + (uint4)(0, 1, 2, 3);
  uint4 w = v.wzyx;
  w.even = v.lo * 2;
  w.s23 = w.s32;
  components[i] = ((w.x * 31 + w.y) * 31 + w.z) * 31 + w.w;
}
