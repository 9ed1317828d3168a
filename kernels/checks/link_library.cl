#include "shared/steps.h"

uint take_step(uint x, uint key) {
  return x * MULTIPLIER + key;
}
