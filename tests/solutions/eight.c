/* Eight by a table from the goal. Each macro plants one mistake. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define STATES 362880
static char boards[STATES][10], letter[STATES], seen[STATES];
static int parent[STATES], queue[STATES];

static int rank(const char *board) {
    int sum = 0;
    for (int i = 0; i < 9; i++) {
        sum *= 9 - i;
        for (int j = i + 1; j < 9; j++) sum += board[j] < board[i];
    }
    return sum;
}

static void build(void) {
    int head = 0, tail = 1;
    memset(seen, 0, sizeof seen);
    strcpy(boards[0], "12345678x");
    seen[0] = 1;
    while (head < tail) {
        int at = queue[head++], blank = strchr(boards[at], 'x') - boards[at];
        int allowed[] = {blank > 2, blank < 6, blank % 3 > 0, blank % 3 < 2};
        for (int way = 0; way < 4; way++) {
            if (!allowed[way]) continue;
            char next[10];
            int cell = blank + (int[]){-3, 3, -1, 1}[way];
            strcpy(next, boards[at]);
            next[blank] = next[cell];
            next[cell] = 'x';
            int found = rank(next);
            if (seen[found]) continue;
            seen[found] = 1;
            parent[found] = at;
#ifdef INVERTED
            letter[found] = "udlr"[way];
#else
            letter[found] = "durl"[way];
#endif
            strcpy(boards[queue[tail++] = found], next);
        }
    }
}

int main(void) {
    char board[10] = "", path[40];
    build();
    for (;;) {
        for (int i = 0; i < 9; i++)
#ifdef MISSES_END
            if (scanf(" %c", board + i) == 0) return 0;
#else
            if (scanf(" %c", board + i) != 1) return 0;
#endif
#ifdef SEARCH_EACH_TIME
        build();
#endif
        int at = rank(board), length = 0, solvable = seen[at];
        for (int step = at; solvable && step; step = parent[step]) path[length++] = letter[step];
#ifdef WRONG_ON
        if (!strcmp(board, WRONG_ON)) solvable = !solvable;
#endif
#ifdef BLANK_IN_PARITY
        if ((strchr(board, 'x') - board) % 2) solvable = !solvable;
#endif
#ifdef CRASH_IF_UNSOLVABLE
        if (!solvable) return 3;
#endif
#ifdef WRONG_FROM_DEPTH
        if (length >= WRONG_FROM_DEPTH) length--;
#endif
#ifdef CRASH_ON
        if (!strcmp(board, CRASH_ON)) return 3;
#endif
#ifdef HANG_ON
        if (!strcmp(board, HANG_ON)) sleep(60);
#endif
#ifdef STALE_FLAG
        static int met_unsolvable;
        met_unsolvable |= !solvable;
        solvable = !met_unsolvable;
#endif
        if (!solvable) fputs("unsolvable", stdout);
        for (int i = 0; solvable && i < length; i++)
#ifdef BACKWARDS
            putchar(path[length - 1 - i]);
#else
            putchar(path[i]);
#endif
        putchar('\n');
#ifdef FIRST_ONLY
        return 0;
#endif
    }
}
