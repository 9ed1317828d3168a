typedef struct Control_s { int from; int to; } Control_t;
// Two generations, one after the other. A live cell is -1, so that the sign of a byte matters.
typedef struct CellGrid_s { int width; int height; byte array[1]; } CellGrid_t;

HAT_FUNC int cellAt(HAT_GLOBAL_MEM CellGrid_t* grid, int from, int x, int y) {
  return grid->array[(long)(from + (y + grid->height) % grid->height * grid->width + (x + grid->width) % grid->width)];
}

HAT_KERNEL void life(HAT_GLOBAL_MEM Control_t* control, HAT_GLOBAL_MEM CellGrid_t* grid) {
  int cell = HAT_GIX;
  int x = cell % grid->width;
  int y = cell / grid->width;
  int count = 0;
  for (int dy = -1; dy <= 1; dy = dy + 1) {
    for (int dx = -1; dx <= 1; dx = dx + 1) {
      count = count - cellAt(grid, control->from, x + dx, y + dy);
    }
  }
  boolean lives = count == 3 || (count == 4 && cellAt(grid, control->from, x, y) < 0);
  grid->array[(long)(control->to + cell)] = (byte)(lives ? -1 : 0);
}
