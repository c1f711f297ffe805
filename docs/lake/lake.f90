! Phosphorus and algae in a lake, after one year. Reads lake.nml and prints the result.
program lake
  implicit none
  double precision :: load, flushing, settling, growth, half_saturation, grazing, p0, a0
  double precision :: p, a, uptake
  double precision, parameter :: dt = 0.01d0
  integer :: print_every, step, unit
  namelist /parameters/ load, flushing, settling, growth, half_saturation, grazing, p0, a0, &
    print_every

  open (newunit=unit, file='lake.nml', status='old')
  read (unit, nml=parameters)
  p = p0
  a = a0
  do step = 1, nint(365 / dt)
    uptake = growth * a * p / (half_saturation + p)
    p = p + dt * (load - flushing * p - uptake)
    a = a + dt * (uptake - (flushing + settling) * a - grazing * a**2)
    if (mod(step, 100 * print_every) == 0) print '(a, f6.0)', ' day', step * dt
  end do
  print '(a, d16.8)', ' Dissolved P =', p
  print '(a, d16.8)', ' Algae       =', a
end program
