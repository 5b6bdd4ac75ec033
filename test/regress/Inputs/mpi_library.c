// Stands for a prebuilt library that calls MPI with pointers that it keeps.
#include <mpi.h>

struct exchange {
  double *out, *in;
  int count, peer;
  MPI_Request requests[2];
};

void begin_exchange(struct exchange *e) {
  MPI_Irecv(e->in, e->count, MPI_DOUBLE, e->peer, 0, MPI_COMM_WORLD, &e->requests[0]);
  MPI_Isend(e->out, e->count, MPI_DOUBLE, e->peer, 0, MPI_COMM_WORLD, &e->requests[1]);
}

void end_exchange(struct exchange *e) {
  MPI_Waitall(2, e->requests, MPI_STATUSES_IGNORE);
}
