typedef struct Body_s { float x; float y; float z; float vx; float vy; float vz; } Body_t;
typedef struct Universe_s { int length; Body_t body[1]; } Universe_t;

// Into a second universe: an update in place would be a race.
HAT_KERNEL void nbody(HAT_GLOBAL_MEM Universe_t* before, HAT_GLOBAL_MEM Universe_t* after, float softening, float dt) {
  HAT_GLOBAL_MEM Body_t* self = &before->body[(long)HAT_GIX];
  float ax = 0.0f;
  float ay = 0.0f;
  float az = 0.0f;
  for (int i = 0; i < before->length; i = i + 1) {
    HAT_GLOBAL_MEM Body_t* other = &before->body[(long)i];
    float dx = other->x - self->x;
    float dy = other->y - self->y;
    float dz = other->z - self->z;
    float inverse = 1.0f / sqrt(dx * dx + dy * dy + dz * dz + softening);
    float pull = inverse * inverse * inverse;
    ax = ax + pull * dx;
    ay = ay + pull * dy;
    az = az + pull * dz;
  }
  HAT_GLOBAL_MEM Body_t* moved = &after->body[(long)HAT_GIX];
  moved->vx = self->vx + ax * dt;
  moved->vy = self->vy + ay * dt;
  moved->vz = self->vz + az * dt;
  moved->x = self->x + moved->vx * dt;
  moved->y = self->y + moved->vy * dt;
  moved->z = self->z + moved->vz * dt;
}
