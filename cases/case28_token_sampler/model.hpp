#pragma once

// Stands for the model's last layer, which runs just before the sampler. It keeps every
// multiprocessor busy with tiles of `activation`, and writes no global memory.
void run_last_layer(float activation);
