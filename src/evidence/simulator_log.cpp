#include "evidence/simulator_log.hpp"
