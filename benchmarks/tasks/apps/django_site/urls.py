"""The admin, and a way in for the tasks that do not start at the sign-in form."""

from django.contrib import admin
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.shortcuts import redirect
from django.urls import path


def as_ada(request):
    login(request, User.objects.get(username="ada"))
    return redirect("admin:index")


urlpatterns = [path("admin/", admin.site.urls), path("as-ada/", as_ada)]
