// Follows pointers that the host stored.
typedef struct Node {
  __global struct Node* next;
  uint value;
  uint sum;
} Node;

__kernel void follow(__global Node* nodes) {
  __global Node* node = nodes + get_global_id(0);
  node->sum = node->value + 3 * node->next->value + 5 * node->next->next->value;
}
