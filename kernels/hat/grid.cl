// Each work-item says where it is: six bits a dimension, and whether its other ids agree with that.
HAT_KERNEL void grid(HAT_GLOBAL_MEM S32Array2D_t* cells, int depth) {
  int x = HAT_GIX;
  int y = HAT_GIY;
  int z = HAT_GIZ;
  boolean sizesAgree = HAT_GSX == cells->width && HAT_GSY * depth == cells->height && HAT_GSZ == depth;
  boolean groupsAgree = HAT_BSX * HAT_LSX == HAT_GSX && HAT_BSY * HAT_LSY == HAT_GSY && HAT_BSZ * HAT_LSZ == HAT_GSZ;
  boolean idsAgree = HAT_BIX * HAT_LSX + HAT_LIX == x && HAT_BIY * HAT_LSY + HAT_LIY == y &&
                     HAT_BIZ * HAT_LSZ + HAT_LIZ == z;
  long at = ((long)z * HAT_GSY + y) * cells->width + x;
  cells->array[at] = sizesAgree && groupsAgree && idsAgree ? (z << 12) | (y << 6) | x : -1;
}
