// The exit status of every program here.
#pragma once

enum status {
    ALL_RIGHT = 0,
    FOUND_WRONG = 1, // a wrong answer or a fault
    CANNOT_RUN = 2   // a bad option, no memory, no device
};
