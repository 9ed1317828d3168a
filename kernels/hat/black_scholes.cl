// The normal distribution's integral, by formula 26.2.17 of Abramowitz and Stegun.
HAT_FUNC float cumulativeNormal(float x) {
  float t = 1.0f / (1.0f + 0.2316419f * fabs(x));
  float series = t * (0.31938153f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  float tail = 0.39894228f * exp(-0.5f * x * x) * series;
  return x < 0.0f ? tail : 1.0f - tail;
}

HAT_KERNEL void blackScholes(HAT_GLOBAL_MEM F32Array_t* spots, HAT_GLOBAL_MEM F32Array_t* strikes,
                             HAT_GLOBAL_MEM F32Array_t* terms, HAT_GLOBAL_MEM F32Array_t* calls,
                             HAT_GLOBAL_MEM F32Array_t* puts, float rate, float volatility) {
  float spot = spots->array[(long)HAT_GIX];
  float strike = strikes->array[(long)HAT_GIX];
  float years = terms->array[(long)HAT_GIX];
  float spread = volatility * sqrt(years);
  float d1 = (log(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
  float discounted = strike * exp(-rate * years);
  float call = spot * cumulativeNormal(d1) - discounted * cumulativeNormal(d1 - spread);
  calls->array[(long)HAT_GIX] = call;
  puts->array[(long)HAT_GIX] = call + discounted - spot;
}
