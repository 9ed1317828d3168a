#include "shared/steps.h"

__kernel void linked(__global uint* words) {
  words[get_global_id(0)] = take_step(words[get_global_id(0)], HAT_KEY);
}
