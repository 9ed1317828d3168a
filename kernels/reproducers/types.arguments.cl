/*!
[config]
name: Wide arguments, a NULL buffer and a large __constant buffer

[test]
kernel_name: echo
arg_in: 0 ulong16 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
arg_in: 1 uint16 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36
arg_in: 2 uint8 41 42 43 44 45 46 47 48
arg_in: 3 buffer uint[1] NULL
arg_in: 4 buffer uint[15360] repeat 51 52 53 54 55 56 57
arg_out: 5 buffer uint[42] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 \
    41 42 43 44 45 46 47 48 1 52

[test]
name: A struct by value, indexed at run time by one work-item
kernel_name: echo_struct
global_size: 64 1 1
local_size: NULL
arg_in: 0 uint16 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36
arg_in: 1 uint 16
arg_out: 2 buffer uint[16] 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36

[test]
name: Many arguments
kernel_name: echo_many
arg_out: 0 buffer uint[1] 1176
arg_in: 1 uint 1
arg_in: 2 uint 2
arg_in: 3 uint 3
arg_in: 4 uint 4
arg_in: 5 uint 5
arg_in: 6 uint 6
arg_in: 7 uint 7
arg_in: 8 uint 8
arg_in: 9 uint 9
arg_in: 10 uint 10
arg_in: 11 uint 11
arg_in: 12 uint 12
arg_in: 13 uint 13
arg_in: 14 uint 14
arg_in: 15 uint 15
arg_in: 16 uint 16
arg_in: 17 uint 17
arg_in: 18 uint 18
arg_in: 19 uint 19
arg_in: 20 uint 20
arg_in: 21 uint 21
arg_in: 22 uint 22
arg_in: 23 uint 23
arg_in: 24 uint 24
arg_in: 25 uint 25
arg_in: 26 uint 26
arg_in: 27 uint 27
arg_in: 28 uint 28
arg_in: 29 uint 29
arg_in: 30 uint 30
arg_in: 31 uint 31
arg_in: 32 uint 32
arg_in: 33 uint 33
arg_in: 34 uint 34
arg_in: 35 uint 35
arg_in: 36 uint 36
arg_in: 37 uint 37
arg_in: 38 uint 38
arg_in: 39 uint 39
arg_in: 40 uint 40
arg_in: 41 uint 41
arg_in: 42 uint 42
arg_in: 43 uint 43
arg_in: 44 uint 44
arg_in: 45 uint 45
arg_in: 46 uint 46
arg_in: 47 uint 47
arg_in: 48 uint 48
!*/

kernel void echo(ulong16 widest, uint16 sixteen, uint8 eight, global uint* absent, constant uint* table,
                 global uint* out) {
  vstore16(convert_uint16(widest | widest >> 32), 0, out);
  vstore16(sixteen, 1, out);
  vstore8(eight, 4, out);
  out[40] = absent == 0;
  out[41] = table[15359];
}

typedef struct { uint words[16]; } Block;

kernel void echo_struct(Block block, uint count, global uint* out) {
  if (get_global_id(0) != 0) return;
  for (uint i = 0; i < count; ++i) out[i] = block.words[i];
}

#define EIGHT(EACH, n) EACH(n##0) EACH(n##1) EACH(n##2) EACH(n##3) EACH(n##4) EACH(n##5) EACH(n##6) EACH(n##7)
#define MANY(EACH) EIGHT(EACH, a) EIGHT(EACH, b) EIGHT(EACH, c) EIGHT(EACH, d) EIGHT(EACH, e) EIGHT(EACH, f)
#define DECLARE(name) , uint name
#define ADD(name) + name

kernel void echo_many(global uint* sum MANY(DECLARE)) { *sum = 0 MANY(ADD); }
