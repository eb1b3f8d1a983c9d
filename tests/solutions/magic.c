/* Magic Board by one table. ORDER and NO_RELABELLING plant mistakes. */
#include <stdio.h>
#include <string.h>

#ifndef ORDER
#define ORDER "ABC"
#endif
#define STATES 40320
static char boards[STATES][9], paths[STATES][24], seen[STATES];
static int queue[STATES];
static const char *results[] = {"87654321", "41236785", "17245368"};

static int rank(const char *board) {
    int sum = 0;
    for (int i = 0; i < 8; i++) {
        sum *= 8 - i;
        for (int j = i + 1; j < 8; j++) sum += board[j] < board[i];
    }
    return sum;
}

int main(void) {
    char start[9], target[9];
    strcpy(boards[0], "12345678");
    seen[0] = 1;
    for (int head = 0, tail = 1; head < tail; head++) {
        for (const char *move = ORDER; *move; move++) {
            char next[9] = "";
            for (int i = 0; i < 8; i++) next[i] = boards[queue[head]][results[*move - 'A'][i] - '1'];
            int found = rank(next);
            if (seen[found]) continue;
            seen[found] = 1;
            strncat(strcpy(paths[found], paths[queue[head]]), move, 1);
            strcpy(boards[queue[tail++] = found], next);
        }
    }
    while (scanf("%8s %8s", start, target) == 2) {
#ifndef NO_RELABELLING
        for (int i = 0; i < 8; i++) target[i] = '1' + (strchr(start, target[i]) - start);
#endif
        puts(paths[rank(target)]);
    }
}
