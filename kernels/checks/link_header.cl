// What link_main.cl and link_library.cl share. They include it as "shared/steps.h".
#define MULTIPLIER 1664525u

uint take_step(uint x, uint key);
