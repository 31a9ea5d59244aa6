# shellcheck shell=sh
# Sourced by the checks here, which take the first two arguments of those in ../outside.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../outside/common.sh"
need openmpi-bin test -x /usr/bin/mpirun.openmpi

# Messages go through shared memory and the launcher's through loopback. Containers often forbid
# the system call that copies between processes, and hwloc would look for displays.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_oob_tcp_if_include=lo PRTE_MCA_prte_if_include=lo HWLOC_COMPONENTS=-gl,-opencl
# There may be more ranks than processors, so each has one thread, and yields while it waits.
export OMPI_MCA_mpi_yield_when_idle=1 TESSERA_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1

# run_ranks BLAS COUNT PROGRAM: run_on, for that many local ranks.
run_ranks() {
    run_on "$1" mpirun.openmpi --allow-run-as-root --host "localhost:$2" -np "$2" --bind-to none \
        --timeout 3600 "$3" </dev/null
    [ "$status" -eq 0 ] || fail "${3##*/}: exit status $status on $1"
}
