typedef struct Complex_s { float real; float imag; } Complex_t;
typedef struct ComplexArray_s { int length; Complex_t complex[1]; } ComplexArray_t;

// sin and cos, since the native_ forms have no accuracy that a result could be held to.
HAT_KERNEL void dft(HAT_GLOBAL_MEM ComplexArray_t* samples, HAT_GLOBAL_MEM ComplexArray_t* spectrum, float turn) {
  int frequency = HAT_GIX;
  float real = 0.0f;
  float imag = 0.0f;
  for (int t = 0; t < samples->length; t = t + 1) {
    HAT_GLOBAL_MEM Complex_t* sample = &samples->complex[(long)t];
    float angle = turn * (float)(frequency * t % samples->length);
    float c = cos(angle);
    float s = sin(angle);
    real = real + (sample->real * c - sample->imag * s);
    imag = imag + (sample->real * s + sample->imag * c);
  }
  spectrum->complex[(long)frequency].real = real;
  spectrum->complex[(long)frequency].imag = imag;
}
