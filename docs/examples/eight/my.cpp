// HDU 1043: one search from the goal answers every board. This solution has a bug.
#include <stdio.h>
#include <string.h>

struct State { char board[9], move; int parent; } queue[181440];
int place[362880];  // by Cantor rank: 1 + the board's place in the queue

int rank(const char *board) {
    int result = 0;
    for (int i = 0; i < 9; i++) {
        result *= 9 - i;
        for (int j = i + 1; j < 9; j++) result += board[j] < board[i];
    }
    return result;
}

int main() {
    const int step[] = {-3, 3, -1, 1};
    const char *letters = "udlr";
    memcpy(queue[0].board, "12345678x", 9);
    place[0] = 1;
    for (int head = 0, tail = 1; head < tail; head++) {
        int blank = 0;
        while (queue[head].board[blank] != 'x') blank++;
        for (int way = 0; way < 4; way++) {
            int to = blank + step[way];
            if (to < 0 || to > 8 || (way > 1 && to / 3 != blank / 3)) continue;
            State next = queue[head];
            next.board[blank] = next.board[to];
            next.board[to] = 'x';
            next.move = letters[way];
            next.parent = head;
            int &known = place[rank(next.board)];
            if (!known) queue[tail] = next, known = ++tail;
        }
    }
    for (char board[9];;) {
        for (int i = 0; i < 9; i++)
            if (scanf(" %c", &board[i]) != 1) return 0;
        int at = place[rank(board)] - 1;
        if (at < 0) printf("unsolvable");
        for (; at > 0; at = queue[at].parent) putchar(queue[at].move);
        putchar('\n');
    }
}
