! A LAPACK routine that is Tessera's, and one of netlib's that calls Tessera's.
program solve
    implicit none
    double precision :: a(2, 2), b(2), s(2), work(100)
    integer :: pivots(2), rank, info

    a = reshape([1, 2, 3, 2], [2, 2])
    b = [7, 6]
    call dgesv(2, 1, a, 2, pivots, b, 2, info)
    if (info /= 0 .or. any(abs(b - [1, 2]) > 1d-13)) error stop 'dgesv'

    a = reshape([1, 2, 3, 2], [2, 2])
    b = [7, 6]
    call dgelss(2, 2, 1, a, 2, b, 2, s, -1d0, rank, work, size(work), info)
    if (info /= 0 .or. any(abs(b - [1, 2]) > 1d-13)) error stop 'dgelss'
end program
