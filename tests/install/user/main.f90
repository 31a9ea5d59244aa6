! A subroutine with option letters, and the two kinds of function on whose results compilers differ.
program main
    implicit none
    real, external :: sdot
    complex(kind(1d0)), external :: zdotc
    double precision :: a(3, 3), y(3)
    complex(kind(1d0)) :: z(2)

    a = reshape([2, 1, 4, 0, 3, 5, 0, 0, 6], [3, 3])
    call dsymv('Lower', 3, 1d0, a, 3, [1d0, 2d0, 3d0], 1, 0d0, y, 1)
    if (any(y /= [16, 22, 32])) error stop 'dsymv'

    if (sdot(2, [1.0, 2.0], 1, [3.0, 4.0], 1) /= 11) error stop 'sdot'

    z = [(1, 2), (3, 4)]
    if (zdotc(1, z(1), 1, z(2), 1) /= (11, -2)) error stop 'zdotc'
end program
