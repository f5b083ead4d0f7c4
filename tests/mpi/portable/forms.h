/* Runs a collective in whichever of its three forms `form` names. */
#pragma once

#include "check.h"

/* Before MPI 4.0, Open MPI had persistent collectives under another prefix. */
#if MPI_VERSION < 4 && defined(OPEN_MPI)
#include <mpi-ext.h>
#define PERSISTENT(Name) MPIX_##Name##_init
#else
#define PERSISTENT(Name) MPI_##Name##_init
#endif

enum { kBlocking, kNonblocking, kPersistent, kForms };

static int form;

static inline void complete(MPI_Request* request) {
  if (form == kPersistent) MPI_Start(request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
  if (form == kPersistent) MPI_Request_free(request);
  CHECK(*request == MPI_REQUEST_NULL);
}

#define COLLECTIVE(Blocking, Nonblocking, ...)                                           \
  do {                                                                                   \
    MPI_Request request;                                                                 \
    if (form == kBlocking) MPI_##Blocking(__VA_ARGS__);                                  \
    if (form == kNonblocking) MPI_##Nonblocking(__VA_ARGS__, &request);                  \
    if (form == kPersistent) PERSISTENT(Blocking)(__VA_ARGS__, MPI_INFO_NULL, &request); \
    if (form != kBlocking) complete(&request);                                           \
  } while (0)
