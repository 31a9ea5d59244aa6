/* A libcuda.so.1 from before most of the calls that the library needs. */
int cuDriverGetVersion(int *version) {
    *version = 3000;
    return 0;
}
