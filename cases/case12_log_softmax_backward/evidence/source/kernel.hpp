#pragma once

// For each row: input_gradient = output_gradient - exp(output) * sum(output_gradient), where
// `output` is what the forward pass gave. Each array is `rows` rows of `width` floats, with no
// gaps, in device memory. Any of them may be a view into a larger tensor. There are from 1 to 10
// million rows, and the width is from 1 to a million.
void log_softmax_backward(const float* output_gradient, const float* output, float* input_gradient,
                          int rows, int width);
