// Softmax of each row, in three passes: its largest value, its sum, and its results.
// usage: softmax [rows] [width]
#include "layers.h"

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  return softmax(Tensor(arg(argc, argv, 1, 30), arg(argc, argv, 2, 200), 4)).verdict();
}
