/*!
[config]
name: Structs are padded, and arguments of each size arrive

[test]
kernel_name: layout
arg_in: 0 uchar 0x12
arg_in: 1 ushort 0x3456
arg_in: 2 uint 0x789abcde
arg_in: 3 float4 1.0 2.0 3.0 4.0
arg_out: 4 buffer uint[7] 0x12 0x3456 0x789abcde 1234 48 16 8
!*/

typedef struct {
  uchar byte;
  uint word;
  float4 vector;
  char last;
} Record;

kernel void layout(uchar byte, ushort pair, uint word, float4 vector, global uint* out) {
  out[0] = byte;
  out[1] = pair;
  out[2] = word;
  out[3] = 1000 * vector.x + 100 * vector.y + 10 * vector.z + vector.w;
  out[4] = sizeof(Record);
  out[5] = sizeof(float3);
  out[6] = sizeof(short4);
}
