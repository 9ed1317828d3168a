/*!
[config]
name: A loop runs as often as it is told to

[test]
kernel_name: steps
arg_in: 0 uint 100000
arg_out: 1 buffer uint[2] 100000 0xf6cec2a1
!*/

kernel void steps(uint rounds, global uint* out) {
  uint x = 1, round = 0;
  for (; round < rounds; ++round) x = x * 1664525u + 7;
  out[0] = round;
  out[1] = x;
}
