#include <stdio.h>

int read_number(void) {
    int new = 0;
    return scanf("%d", &new) == 1 ? new : -1;
}
